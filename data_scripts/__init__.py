"""Readers and dataset builders."""
