"""Results from earlier runs, and what each depends on."""
