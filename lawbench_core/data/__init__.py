"""Files: public sources, packs, spreadsheets and answer files."""
