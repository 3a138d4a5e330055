"""Running a function down every branch of its random choices."""
