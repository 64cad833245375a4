"""Analysis in other processes and on other machines."""
