package main

type releaseCommands struct{}
