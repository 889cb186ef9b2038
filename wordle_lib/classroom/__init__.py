"""Running a class on top of nbgrader. See docs/instructors.md."""
