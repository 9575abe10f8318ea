package cuda

import (
	"fmt"

	"cmend/internal/device"
	"cmend/internal/device/selfcheck"
)

// Choice is the device that a user's wish has led to.
type Choice struct {
	Device device.Device
	// Failed is nil unless the CPU may take over from Device. It tells the user that this is happening, and why.
	Failed func(error)
}

// Choose opens the device for "cpu", "cuda" or "auto", and says in a sentence which it is and why.
// auto takes the GPU if it opens and agrees with the CPU.
func Choose(wish string, say func(sentence string)) (Choice, error) {
	using := func(d device.Device, reason string) Choice {
		say(fmt.Sprintf("Using %s: %s.", d.Name(), reason))
		return Choice{Device: d}
	}
	switch wish {
	case "cpu":
		return using(device.CPU{}, "it was asked for"), nil
	case "cuda":
		gpu, err := Open()
		if err != nil {
			return Choice{}, err
		}
		return using(gpu, "it was asked for"), nil
	case "auto":
		gpu, err := Open()
		if err == nil {
			err = selfcheck.Quick(gpu)
		}
		if err != nil {
			return using(device.CPU{}, err.Error()), nil
		}
		choice := using(gpu, "it agrees with the CPU in a self-check")
		choice.Failed = func(err error) { using(device.CPU{}, err.Error()) }
		return choice, nil
	}
	return Choice{}, fmt.Errorf("there is no device %q; choose auto, cpu or cuda", wish)
}

// Run does work on the device. If the device fails and the CPU may take over, it does the work again there.
func (c Choice) Run(work func(d device.Device) error) error {
	err := work(c.Device)
	if failure := c.Device.Err(); err != nil && failure != nil && c.Failed != nil {
		c.Failed(failure)
		return work(device.CPU{})
	}
	return err
}
