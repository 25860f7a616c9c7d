"""Unranked games that an entrant asks for. They run beside the checks, off the ladder's cores."""
