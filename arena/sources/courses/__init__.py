"""The downloads and rosters of course systems."""
