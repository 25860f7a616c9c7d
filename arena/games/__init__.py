"""Pure rules, behind one interface."""
