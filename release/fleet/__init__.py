"""The packages that hold the binary, one module for each format."""
