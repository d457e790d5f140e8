"""What can be learnt from judgments and counts, whatever the campaign."""
