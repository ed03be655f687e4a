"""Plugins and the folders of hosts: their manifests, agents, commands and hooks."""
