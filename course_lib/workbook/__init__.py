"""The mcmc-workbook command."""
