apiVersion: v2
name: web
description: A Deployment and its configuration, with no checksum in the templates
version: 1.0.0
