// Package texttools has the handlers of the programs whose output can become the operands of a delete. A search stays
// one line on its way through them, so that no folder has to be listed. Where such a line is cut into columns, a path
// is taken to hold no blank or tab.
package texttools
