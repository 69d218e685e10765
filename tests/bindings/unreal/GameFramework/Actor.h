/* A stand-in; see CoreMinimal.h. */
#pragma once

#include "CoreMinimal.h"

namespace EEndPlayReason
{
enum Type { Destroyed };
}

class AActor : public UObject
{
public:
	using ThisClass = AActor;

	virtual void EndPlay(EEndPlayReason::Type)
	{
	}
};
