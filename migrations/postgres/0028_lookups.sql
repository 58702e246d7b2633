-- The ladder's order.
CREATE INDEX agents_by_rank ON agents ((games = 0), (rating - 2 * deviation) DESC, player);

-- For deleting a tournament, and for deleting or merging a player.
CREATE INDEX cards_by_tournament ON cards (tournament);
CREATE INDEX agent_meetings_by_player1 ON agent_meetings (player1);
CREATE INDEX blocks_by_other ON blocks (other);
