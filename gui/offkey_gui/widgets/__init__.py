"""Small widgets that panes share. Each takes users' text as text, where Qt would guess at markup."""
