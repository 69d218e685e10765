/* A stand-in; see CoreMinimal.h. */
#pragma once

#include "Subsystems/WorldSubsystem.h"

class UWorld
{
public:
	double GetTimeSeconds() const
	{
		return Time;
	}

	double GetRealTimeSeconds() const
	{
		return RealTime;
	}

	bool IsPaused() const
	{
		return Paused;
	}

	template <typename T> T *GetSubsystem() const
	{
		return static_cast<T *>(Subsystem);
	}

	/* Real time is never dilated or paused. */
	void Tick(double Seconds)
	{
		RealTime += Seconds;
		if (!Paused)
			Time += Seconds * Dilation;
		if (Subsystem->Ticks && (!Paused || Subsystem->IsTickableWhenPaused()))
			Subsystem->Tick(static_cast<float>(Seconds * Dilation));
	}

	UTickableWorldSubsystem *Subsystem = nullptr;
	double Time = 0, RealTime = 0, Dilation = 1;
	bool Paused = false;
};
