"""Objects and their slots, as the MUC scorer compares them."""
