"""`speclint skill`: static checks, test specs, category rubrics and coverage."""
