"""`speclint grade`: every example of a request spec, against every rule of the `request` pack."""
