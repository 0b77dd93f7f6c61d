// Package recovery holds the tests of what rmguard gives back. They drive the built programs as an agent and a person do.
// No command that a test hands to the hook is run: the test makes its changes itself, in a home of its own.
package recovery
