"""One file for each view of the plot panel."""
