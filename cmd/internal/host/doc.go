// Package host picks the resolver for the system that the program is built for.
package host
