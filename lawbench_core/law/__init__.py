"""The statute book: Chinese laws, regulations and judicial interpretations."""
