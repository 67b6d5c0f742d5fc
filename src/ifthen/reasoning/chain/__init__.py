"""`chain`: follow causes backward and effects forward."""
