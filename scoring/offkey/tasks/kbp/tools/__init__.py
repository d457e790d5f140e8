"""Stand-ins for the campaign's Java programs and Perl scripts."""
