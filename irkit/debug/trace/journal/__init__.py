"""The trace of irkit's own passes, which is replayed from the journal."""
