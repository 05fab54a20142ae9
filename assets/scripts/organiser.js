// The organiser's pages.
