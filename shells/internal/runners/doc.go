// Package runners has the handlers of the programs that run other code: wrappers, interpreters, containers, and the
// runners of tasks and tests.
package runners
