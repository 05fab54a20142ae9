"""Find answer files, read them, match their records to items, and score them."""
