"""The course's samplers, as plain functions in the chapters' notation."""
