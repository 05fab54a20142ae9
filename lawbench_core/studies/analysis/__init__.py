"""What a study's answers show: people beside models, agreement, items, exports and the planner."""
