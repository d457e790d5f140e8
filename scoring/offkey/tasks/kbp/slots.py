"""The slots of 2013."""

_NAMES = {
    ("per", True): "age date_of_birth city_of_birth stateorprovince_of_birth country_of_birth date_of_death "
    "city_of_death stateorprovince_of_death country_of_death cause_of_death religion",
    ("per", False): "alternate_names origin cities_of_residence statesorprovinces_of_residence countries_of_residence "
    "schools_attended title employee_or_member_of spouse children parents siblings other_family charges",
    ("org", True): "date_founded date_dissolved number_of_employees_members website city_of_headquarters "
    "stateorprovince_of_headquarters country_of_headquarters",
    ("org", False): "alternate_names political_religious_affiliation top_members_employees members member_of "
    "subsidiaries parents founded_by shareholders",
}
_IS_SINGLE = {f"{kind}:{name}": single for (kind, single), names in _NAMES.items() for name in names.split()}

REGULAR = frozenset(_IS_SINGLE)
SINGLE_VALUED = frozenset(slot for slot, single in _IS_SINGLE.items() if single)
SENTIMENT = frozenset(
    f"{kind}:{polarity}-{direction}"
    for kind in ("per", "org", "gpe")
    for polarity in ("pos", "neg")
    for direction in ("from", "towards")
)
SCORABLE = REGULAR | SENTIMENT | {"per:awards_won", "per:charities_supported", "per:diseases", "org:products"}
"""All that SFScore knows."""
TEMPORAL = frozenset(
    {
        "per:spouse",
        "per:title",
        "per:employee_or_member_of",
        "per:cities_of_residence",
        "per:statesorprovinces_of_residence",
        "per:countries_of_residence",
        "org:top_members_employees",
    }
)


def slots_of(entity_type: str) -> list[str]:
    """For PER or ORG."""
    return [slot for slot in _IS_SINGLE if slot.startswith(f"{entity_type.lower()}:")]


def needs_justification(slot: str) -> bool:
    return not slot.endswith(":alternate_names")


def is_date(slot: str) -> bool:
    """Its fillers are normalised, so they differ from the text."""
    return "date" in slot
