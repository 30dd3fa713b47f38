"""The four games that came as Python before there were procedures. Books that name them keep working; they are frozen."""
