"""Events, times and their links, as the TempEval-3 toolkit compares them."""
