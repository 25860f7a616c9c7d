"""How many games of each deal are stored, kept in memory."""

from arena.model.results import Table


class DealCounts:
    def __init__(self, by_table: dict[Table, dict[int, int]]) -> None:
        self._by_table = by_table

    def add(self, table: Table, number: int, games: int) -> None:
        deals = self._by_table.setdefault(table, {})
        deals[number] = deals.get(number, 0) + games
        if not deals[number]:
            del deals[number]
        if not deals:
            del self._by_table[table]

    def by_table(self) -> dict[Table, dict[int, int]]:
        return {table: dict(deals) for table, deals in self._by_table.items()}

    def deals_of(self, bot: str) -> list[tuple[int, Table]]:
        """Returns them in schedule order."""
        tables = (table for table in self._by_table if bot in table)
        return sorted((number, table) for table in tables for number in self._by_table[table])
