package timeline

import (
	"errors"
	"os"
	"path/filepath"

	"rmguard/hook/event"
	"rmguard/hook/wire"
)

const projectsHeader = "rmguard-projects 3\n"

// projectsNames are two copies, since no timeline says where its project lies.
var projectsNames = [...]string{"projects", "projects.copy"}

// Project says whose a timeline is.
type Project struct {
	ID string
	event.Workspace
	// Displaced says that a stranger has taken its place.
	Displaced bool
}

func (p *Project) code(c *wire.Codec) {
	wire.Text(c, &p.ID)
	p.Workspace.Code(c)
	wire.Flags(c, &p.Displaced)
}

// Projects lists every project that has a timeline.
func (t *Trees) Projects() []Project {
	for _, name := range projectsNames {
		var projects []Project
		data, _ := os.ReadFile(filepath.Join(t.Store.Layout.Timelines(), name)) // a new store has none
		if wire.Unframe(data, projectsHeader, func(c *wire.Codec) { wire.List(c, &projects, (*Project).code) }) == nil {
			return projects
		}
	}
	return nil
}

// SetProjects replaces the list. The caller holds AppendLock.
func (t *Trees) SetProjects(projects []Project) (err error) {
	data := wire.Frame(projectsHeader, func(c *wire.Codec) { wire.List(c, &projects, (*Project).code) })
	for _, name := range projectsNames {
		err = errors.Join(err, writeIn(t.Store.Layout, name, data))
	}
	return err
}

// Of returns a project's timeline.
func (t *Trees) Of(project Project) *Timeline { return &Timeline{t, project} }

// All returns every timeline, the outside one last.
func (t *Trees) All() (all []*Timeline) {
	for _, project := range t.Projects() {
		all = append(all, t.Of(project))
	}
	return append(all, t.Outside())
}
