"""INCEpTION and WebAnno: a project's export, or files of CAS XMI, CAS JSON or TSV 3."""

from offkey.formats.tools.inception.project import InceptionReader as open_files
from offkey.formats.tools.inception.write import create

__all__ = ["create", "open_files"]
