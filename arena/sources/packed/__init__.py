"""Reading zip and tar files in bounded memory, whatever their headers claim."""
