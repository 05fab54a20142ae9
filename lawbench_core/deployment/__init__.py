"""For whoever hosts the app: the export for a Space, and the checks of `lawbench doctor`."""
