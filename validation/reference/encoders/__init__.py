"""The encoders track: tables x encoders x learners, for whole tables and for single columns."""
