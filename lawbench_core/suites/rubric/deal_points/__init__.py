"""Deal points: 28 fields to extract from a share purchase agreement, each with its own verdict."""
