package main

type controlCommands struct{}
