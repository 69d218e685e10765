/* A stand-in; see CoreMinimal.h. */
#pragma once

#include "CoreMinimal.h"

class FSubsystemCollectionBase
{
};

class UTickableWorldSubsystem : public UObject
{
public:
	using ThisClass = UTickableWorldSubsystem;

	virtual void Initialize(FSubsystemCollectionBase &)
	{
		Ticks = true;
	}

	virtual void Deinitialize()
	{
		Ticks = false;
	}

	virtual void Tick(float)
	{
	}

	virtual bool IsTickableWhenPaused() const
	{
		return false;
	}

	virtual TStatId GetStatId() const = 0;

	bool Ticks = false;
};
