// Package trash moves things to the system's trash, after checking that they are not protected. It never deletes.
package trash
