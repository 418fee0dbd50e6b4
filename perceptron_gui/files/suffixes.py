"""The endings of files' names. They stand apart, since the readers are slow to import."""

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg")
# For file dialogs. The reader itself goes by a file's content.
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".arff", ".xlsx", ".xls", ".ods")
