// Package languages evaluates the expressions of Python, JavaScript, Ruby, Perl and PowerShell, with the parts of
// their libraries that reach files, processes and databases.
package languages
