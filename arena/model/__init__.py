"""Small value types that every layer shares."""
