package hook

import "rmguard/hook/consent"

// Reason words a refused finding for the model, in under 1 KiB. code is what the user can give to rmguard allow, or "".
func (f *Finding) Reason(code string) string {
	return consent.Reason(consent.Objection{Effect: f.Effect, Refusal: f.Refusal, Path: f.Path}, code)
}
